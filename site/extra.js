// A book's own site/extra.js replaces this file, and is loaded after every other script.
