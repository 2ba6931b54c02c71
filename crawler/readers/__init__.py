"""Bytes to documents: `formats` names the type, `containers` splits, `read` reads one."""
