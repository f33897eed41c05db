// Browsers refuse to start a worker from a file on disk, and the theme's own search runs in one.
// There it runs in a hidden frame instead. The search looks for the name IFrameWorker.
"use strict";

if (location.protocol === "file:") {
  window.Worker = window.IFrameWorker = class extends EventTarget {
    constructor(url) {
      super();
      const frame = document.createElement("iframe");
      frame.hidden = true;
      frame.srcdoc = "<!doctype html><meta charset=utf-8>";
      this.frame = frame;
      this.ready = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }))
        .then(() => {
          frame.contentWindow.postMessage = (data) => this.answer(data);
          frame.contentWindow.importScripts = async (...urls) => {
            for (const each of urls) await this.load(each);
          };
          return this.load(url);
        });
      document.body.append(frame);
    }

    load(url) {
      return new Promise((resolve, reject) => {
        const script = this.frame.contentDocument.createElement("script");
        Object.assign(script, { src: new URL(url, location.href), onload: resolve, onerror: reject });
        this.frame.contentDocument.head.append(script);
      });
    }

    answer(data) {
      const event = new MessageEvent("message", { data });
      this.dispatchEvent(event);
      this.onmessage?.(event);
    }

    postMessage(data) {
      this.ready.then(() => {
        this.frame.contentWindow.dispatchEvent(new MessageEvent("message", { data }));
      });
    }

    terminate() {
      this.frame.remove();
    }
  };
}
