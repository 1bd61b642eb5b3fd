"""Playing a campaign: its record on disk, and how it is shown."""

from scnc.frontends.campaigns.record import CampaignRecord
from scnc.playtest.campaigns.progress import CampaignError

__all__ = ["CampaignError", "CampaignRecord"]
