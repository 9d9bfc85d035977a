"""Who a caller is, and which rows they see."""
