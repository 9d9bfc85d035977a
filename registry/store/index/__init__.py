"""The rows of the search index. All are derived, and can be made again."""
