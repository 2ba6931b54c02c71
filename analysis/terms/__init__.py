"""Related terms, by the weighted sentences of Debnath, Mullen, Upneja and Giles (2005)."""
