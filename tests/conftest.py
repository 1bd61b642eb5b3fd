import signal

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell ignores Ctrl-C for a job in the background, and so would every command that a test starts and interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)
