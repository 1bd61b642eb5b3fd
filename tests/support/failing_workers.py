"""Jobs that stop their worker process halfway through sending its answer."""

import os
import signal
import time
from multiprocessing.connection import Connection


def send_half(then):
    def send(pipe, message):
        os.write(pipe.fileno(), bytes(message)[: len(message) // 2])
        then()

    Connection._send = send


def die_while_answering(number):
    send_half(lambda: os._exit(1))
    return number


def interrupt_while_answering(number):
    def interrupt():
        if number == 1:
            os.kill(os.getppid(), signal.SIGINT)
        time.sleep(600)

    send_half(interrupt)
    return number
