// own-extra-js
