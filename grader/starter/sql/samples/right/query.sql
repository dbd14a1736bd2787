SELECT title FROM books WHERE pages >= 300;
