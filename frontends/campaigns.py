"""The public names for playing a campaign."""

from scnc.frontends.playing.campaigns.record import CampaignRecord
from scnc.playtest.campaigns.refusals import CampaignError

__all__ = ["CampaignError", "CampaignRecord"]
