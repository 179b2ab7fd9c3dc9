"""Ports of keystroke programs: functions of numbers, with no stack."""
