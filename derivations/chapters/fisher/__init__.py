"""Fisher's discriminant: the direction that best separates two classes."""
