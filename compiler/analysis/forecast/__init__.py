"""Works out everything that could ever happen in a game, erring on the side of "it could".

The rules are run on sets of possible values until nothing new turns up. What has not turned up by then is
proved impossible, for every roll of the dice, every choice and every setting of the options.
"""
