"""Conversations as other tools save them, read into scenarios. The format is told from the content.

Each file here reads one format. What they share is in `pipeline`.
"""

from memlab.importers.pipeline.files import MAX_BYTES
from memlab.importers.pipeline.imported import Imported, Layout, join
from memlab.importers.pipeline.reading import read_bytes, read_file, read_paths, read_uploads

__all__ = ["MAX_BYTES", "Imported", "Layout", "join", "read_bytes", "read_file", "read_paths", "read_uploads"]
