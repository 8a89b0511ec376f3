"""The pages that are written from the chapters: status, formula sheet, map and code."""
