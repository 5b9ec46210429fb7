# %% [markdown]
# # Columns, models and parameters
#
# These tables are made from each study's declaration, so they say what the code does.

# %% tags=["remove-input"]
from dataclasses import fields

import pandas as pd

import ownsake
from ownsake.publish.chapter import say, show_table

for study in map(ownsake.study, ownsake.study_names()):
    tables = {
        "Columns of a trial table": [
            {
                "column": column.name,
                "to fit": "needed" if column.required else "optional",
                "meaning": column.meaning
                + (f": {' or '.join(column.levels)}" if column.levels else ""),
            }
            for column in study.layout().columns
        ],
        "Models. Ours are fitted only when asked for by name": [
            {
                "model": model.name,
                "whose": "ours" if model.ours else "the paper's",
                "parameters": ", ".join(model.parameters),
                "meaning": model.meaning,
            }
            for model in study.models
        ],
        "Parameters": [
            {
                "parameter": parameter.name,
                "limits": "{:g} to {:g}".format(*parameter.bounds).replace("inf", "∞"),
                "meaning": parameter.meaning
                + ("; shared by the group" if parameter.shared else ""),
            }
            for parameter in study.parameters
        ],
        "Design constants, with their values in the first experiment": [
            {
                "constant": constant.name,
                "default": str(getattr(study.design(), constant.name)).strip("(,)"),
                "used to": "fit and simulate"
                if constant.metadata["shapes_fit"]
                else "simulate",
                "meaning": constant.metadata["meaning"],
            }
            for constant in fields(study.design())
        ],
    }
    for name, layout in list(study.layouts(study.design()).items())[1:]:
        tables[f"Columns of the side table `{name}`"] = [
            {"column": c.name, "meaning": c.meaning} for c in layout.columns
        ]
    say(f"**`{study.name}`**: [{study.paper}](https://doi.org/{study.doi})")
    for title, rows in tables.items():
        say(f"{title}:")
        show_table(pd.DataFrame(rows))
