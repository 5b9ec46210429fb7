# %% [markdown]
# # Results: can the models be told apart?
#
# **Model recovery** simulates a data set from each model, fits every model to it, and asks whether the true one
# wins. Like the last page, this is a true reproduction at the paper's settings.
#
# A Bayes factor from one data set varies a great deal from the next, so we compare ours with the paper's only by
# which model wins. The default build simulates one data set from each model, and `--full` simulates 20.
#
# ## Models 1 to 4

# %%
from ownsake.publish.chapter import Chapter
from ownsake.studies.zhu2024 import results

chapter = Chapter("zhu2024")
chapter.show("table2")
chapter.code(results.log_bayes_factor)
chapter.results("recovery-bf-[1-4]-vs-[1-4]", compact=True)

# %% [markdown]
# ## Models 2 and A to D
#
# Every one of these models becomes Model D when its learning rate is zero. So on data from Model D they can all fit
# equally well, and only the charge for an unused parameter separates them. The paper found that row unclear too.

# %%
chapter.show("table5")
chapter.results("recovery-bf-2-vs-[a-d]", "recovery-bf-[a-d]-vs-*", compact=True)
