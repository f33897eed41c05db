// own-page-js
