"""Makes the students' rows and the held-out rows from the file in the statsmodels package.

python -m course_lib.exercises.insurance_capstone.extract statsmodels/datasets/randhie/src/randhie.csv
"""

import gzip
import sys
from pathlib import Path

import numpy as np

from course_lib.data import rand

HELD_OUT_FILE = Path(__file__).with_name("held_out.csv.gz")
BLOCK, HELD_OUT_OF_BLOCK = 10, 3
USUAL_EDUCATION = 12


def columns_from(source: np.ndarray) -> rand.Rows:
    return {
        "person": source["zper"],
        "year": source["year"],
        "age": np.floor(source["xage"]),
        "female": source["female"],
        "family_size": source["num"],
        "income": np.round(source["income"] / 1000, 1),
        "education": np.round(np.nan_to_num(source["educdec"], nan=USUAL_EDUCATION)),
        "coinsurance": source["coins"],
        "deductible": source["idp"],
        "ill_health": source["hlthg"] + 2 * source["hlthf"] + 3 * source["hlthp"],
        "diseases": np.round(source["disea"], 1),
        "limitation": np.round(source["physlm"]),
        "mental_health": np.round(source["mhi"]),
        "visits": source["mdvis"],
        "admissions": source["totadm"],
        "drug_spending": np.round(source["drugdol"], 2),
        "spending": np.round(source["meddol"], 2),
    }


def write_extract(source_file: Path) -> None:
    columns = columns_from(np.genfromtxt(source_file, delimiter=",", names=True))
    rng = np.random.default_rng(0)
    owner = np.unique(columns["person"], return_inverse=True)[1]
    totals = np.bincount(owner, weights=columns["spending"])
    # Drawing within blocks of similar spenders keeps luck from giving one side all the large bills.
    held_out = np.zeros(len(totals), dtype=bool)
    for block in np.array_split(np.argsort(totals, kind="stable"), len(totals) // BLOCK):
        held_out[rng.choice(block, HELD_OUT_OF_BLOCK, replace=False)] = True
    new_numbers = np.argsort(np.lexsort((rng.random(len(totals)), held_out))) + 1
    columns["person"] = new_numbers[owner]

    order = np.lexsort((columns["year"], columns["person"]))
    rows = np.column_stack(list(columns.values()))[order]
    for path, chosen in [(rand.FILE, ~held_out), (HELD_OUT_FILE, held_out)]:
        lines = [",".join(columns), *(",".join(f"{x:.10g}" for x in row) for row in rows[chosen[owner][order]])]
        path.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


if __name__ == "__main__":
    write_extract(Path(sys.argv[1]))
