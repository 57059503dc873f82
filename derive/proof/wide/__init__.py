"""Provers for networks with too many rows to visit one by one."""
