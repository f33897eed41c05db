site_author: own-mkdocs
