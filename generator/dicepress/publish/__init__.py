"""PDFs and the website, made from a manuscript."""
