# %% [markdown]
# # Results: people, pay and attention
#
# The paper's Methods print a few more numbers. They bear little on its argument, and are here so that every
# printed result has its place.
#
# ## Who took part
#
# These can only be quoted.

# %%
from ownsake.publish.chapter import Chapter, say

chapter = Chapter("bennett2016")
chapter.results("exp1-n-recruited", "exp1-age", "exp2-n", "exp2-age")

# %% [markdown]
# ## What they won
#
# Winnings, in Australian dollars, follow from the choices and the rule of payment. The paper states only part
# of that rule, so we had to guess whether a catch trial pays its lottery. We assumed that it does.

# %%
chapter.results("exp1-winnings", "exp2-winnings")

# %% [markdown]
# The other reading is that a catch trial ends at the cross and pays nothing, which the paper hints at when it
# says that the next trial followed.

# %% tags=["hide-input"]
from ownsake.studies.bennett2016.results import winnings
from ownsake.workflows.sample import Sample

amounts = []
for experiment in "12":
    trials = chapter.sample(experiment).trials
    unpaid = trials.assign(won=trials["won"].where(trials["catch_passed"].isna(), 0))
    amounts.append(winnings(Sample(chapter.study, unpaid, experiment)).value)
say(f"""
    Read so, the same simulated people win {amounts[0]:.2f} dollars in experiment 1 and {amounts[1]:.2f} in
    experiment 2. These two results turn on our guess more than on the model, so as tests of it they are
    **undecided**.
""")

# %% [markdown]
# ## Were they watching?
#
# People might choose the informative cards only because the others are dull. The paper checks that catch
# trials were passed equally often with both sets. The model has no attention, so we add catch trials by a
# separate random rule, and these results are true by construction. `analyse` runs the same tests on your
# data, after leaving out anyone who failed more than two catch trials, as the paper did.

# %%
chapter.results(
    "exp1-catch-hits",
    "exp2-catch-hits",
    "exp1-catch-by-stimulus",
    "exp2-catch-by-stimulus",
)
