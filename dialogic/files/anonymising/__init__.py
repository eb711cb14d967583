"""What a user asks to take out of records before she shares them: columns, and names."""
