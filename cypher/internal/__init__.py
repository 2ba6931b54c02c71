"""The statements that corder itself sends. Ids are indexed under the label Corder alone."""
