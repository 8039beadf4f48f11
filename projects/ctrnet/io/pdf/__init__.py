"""PDFs: PDFium draws their pages, and qpdf puts the erased ones back."""
