"""Write repairs.csv and july.csv for a tutorial: made-up requests to a landlord, with trends planted.

From January to June the heating fails less and less, and lifts are reported by phone. In July there are
more leaks, and there are wasps for the first time.
"""

import csv
import random
from pathlib import Path

OPENINGS = ["", "", "Hello, ", "Please help: ", "Good morning, ", "Urgent: "]
ENDINGS = ["", "", " since Monday", " again", ", please send someone", ", it has been days"]
SUBJECTS = {  # the requests in each month from January to July, and how they start and go on
    "heating": (
        [42, 34, 22, 10, 4, 2, 0],
        ["the heating", "our boiler", "the central heating", "my heater"],
        ["gives no heat and we are cold", "is off and the flat is freezing", "leaves the radiators cold"],
    ),
    "leaks": (
        [14, 15, 14, 16, 15, 14, 60],
        ["water is leaking", "water keeps dripping", "there is a leak", "water is seeping"],
        ["from a pipe", "from the tap", "under the sink", "out of the plumbing"],
    ),
    "lifts": (
        [12, 13, 12, 12, 13, 12, 20],
        ["the lift", "our lift", "the main lift", "the lift in my block"],
        ["is stuck between floors", "is out of order", "will not go up", "stops at the wrong floor"],
    ),
    "keys": (
        [13, 12, 14, 13, 12, 14, 22],
        ["my key", "the spare key", "our door key", "the new key"],
        ["will not turn in the lock", "snapped in the lock", "does not open the lock", "jams the lock"],
    ),
    "noise": (
        [8, 9, 12, 16, 22, 28, 34],
        ["the neighbours", "the people next door", "the tenants upstairs", "our new neighbours"],
        ["play loud music at night", "have noisy parties", "make noise all night", "are far too loud"],
    ),
    "wasps": (
        [0, 0, 0, 0, 0, 0, 34],
        ["wasps are nesting", "there is a wasp nest", "we have a swarm of wasps", "wasps keep gathering"],
        ["under the roof", "by the window", "on the balcony", "in the wall"],
    ),
}

draw = random.Random(0)
rows = []
for subject, (counts, starts, ends) in SUBJECTS.items():
    for month, count in enumerate(counts, start=1):
        for _ in range(count):
            text = f"{draw.choice(OPENINGS)}{draw.choice(starts)} {draw.choice(ends)}{draw.choice(ENDINGS)}"
            channel = draw.choices(["phone", "email", "app"], [12 if subject == "lifts" else 1, 1, 1])[0]
            rows.append([f"2025-{month:02}-{draw.randint(1, 28):02}", channel, text[0].upper() + text[1:]])
for name, is_july in (("repairs.csv", False), ("july.csv", True)):
    with Path(name).open("w", newline="") as file:
        own = sorted(row for row in rows if row[0].startswith("2025-07") == is_july)
        csv.writer(file).writerows([["date", "channel", "text"], *own])
