max: high
decision_log: true
