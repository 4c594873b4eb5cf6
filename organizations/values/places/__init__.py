"""Finding postal addresses in text. Each finder begins at the surest part, a postcode or a town, and reads backward."""
