"""Nouns that say what something is to someone, and not what it is."""

from extractors.english.wordlists import words

# "Customers such as Toyota" leaves Toyota a carmaker.
ROLE_NOUNS = words(
    """customer client partner supplier vendor provider contractor subcontractor reseller buyer
    seller purchaser bidder sponsor backer donor investor shareholder stakeholder creditor debtor
    lender borrower owner tenant landlord employer employee colleague member participant attendee
    guest host visitor user subscriber account prospect lead competitor rival opponent enemy ally
    friend neighbour neighbor supporter critic advocate defendant plaintiff claimant applicant
    appellant respondent party signatory witness victim suspect candidate nominee winner loser
    champion finalist contender leader pioneer newcomer player giant favourite favorite target
    priority destination location venue site market office home base stop dependency alternative
    option example exception source recipient beneficiary successor predecessor"""
)
