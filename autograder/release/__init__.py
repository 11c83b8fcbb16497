"""From masters to what students receive, refusing anything that would mark wrongly or leak an answer."""
