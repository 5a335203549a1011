"""A review as a page or a file. Each module is imported by name, so none pays for another's libraries."""
