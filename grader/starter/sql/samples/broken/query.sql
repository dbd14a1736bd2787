SELECT title FORM books WHERE pages >= 300;
