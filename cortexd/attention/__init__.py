"""The one list of what needs attention, across agents and projects."""
