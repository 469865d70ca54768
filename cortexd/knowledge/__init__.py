"""What the wiki and the skills share: documents in any format, their chapters, and lint findings."""
