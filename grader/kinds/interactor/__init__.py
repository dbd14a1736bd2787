"""In an interactor case, a program of the staff's talks with the submission and judges it."""
