"""Why a simulator may have no answer."""


class NoFirmware(Exception):
    """The ROM or the simulator is not at hand. The message says how to get it."""


class NoOpinion(Exception):
    """The session needs something that the simulated machine lacks."""


TOO_SLOW = "too long for the simulator"
