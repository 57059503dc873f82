"""Sections, pages, writers and the site."""
