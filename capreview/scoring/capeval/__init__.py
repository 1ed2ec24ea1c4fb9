"""CAPEval's checklists: their files, answers, scores, model judge and audit."""
