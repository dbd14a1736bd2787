CREATE TABLE books (title TEXT, pages INTEGER);
