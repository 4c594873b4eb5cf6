UNFOLD = {"SITE_TITLE": "Betfrika", "SITE_HEADER": "Betfrika"}
