SHOW TRANSACTIONS
YIELD transactionId AS id, metaData AS metadata
