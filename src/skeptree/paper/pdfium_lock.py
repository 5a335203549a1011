"""PDFium is not thread-safe, even across documents, so whoever reads or draws a PDF holds this lock."""

import threading

PDFIUM = threading.RLock()
