"""pddlkit attack"""
