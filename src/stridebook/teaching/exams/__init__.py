"""Exams: `choosing` plans the papers, `setting` deals, `formats` writes, and `folder` keeps."""
