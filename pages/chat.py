from memlab.inspection import newer
from memlab.ui import chat_column, chat_state
from memlab.ui.chat_controls import controls, input_box
from memlab.ui.text import heading, warn

heading("Chat", "What do memory and tools do to each reply?")
warn(newer.chats())
chat = chat_state.current()
controls(chat)
growing = chat_column.columns(chat)
input_box(chat)
chat_column.follow(chat, growing)
