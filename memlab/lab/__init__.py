"""Playing a conversation, counting its tokens, recording the run, and comparing the strategies."""
