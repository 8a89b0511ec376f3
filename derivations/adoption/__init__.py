"""What lets a book with known findings pass: a baseline, and comments. No verdict is changed."""
