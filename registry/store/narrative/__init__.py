"""What was lived or written: memories, documents and chats, and the work that waits on them."""
