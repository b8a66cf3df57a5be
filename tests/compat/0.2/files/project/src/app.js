// TODO: round the total
