from editor.models.activity import Entry
from editor.models.agents import Agent, Delegation, Role
from editor.models.base import Archivable, Ordered, Record, Slugged
from editor.models.capabilities import Ability, Domain, McpServer, Skill
from editor.models.context_variables import ContextVariable
from editor.models.conversations import Conversation, FetchedValue
from editor.models.credentials import Credentialed
from editor.models.declarations import Declared, Header, Variable
from editor.models.endpoints import Endpoint
from editor.models.expectations import Expectation
from editor.models.merge_bases import MergeBase
from editor.models.people import Invitation, Member, SignInLink, Team, Token, User
from editor.models.production import Capture, Hole, ShapeCount
from editor.models.projects import Document, Memory, Project, Task
from editor.models.publishing import Label
from editor.models.releases import Comment, Look, Move, Release, Revision
from editor.models.routines import Routine, Step
from editor.models.scenarios import RememberedChoice, Scenario
from editor.models.task_imports import ImportChoice, ImportedRows
from editor.models.templates import Draft, EarlierDraft, Presence, Template, Version
from galley.records.levels import Level

__all__ = [
    "Ability",
    "Agent",
    "Archivable",
    "Capture",
    "Comment",
    "ContextVariable",
    "Conversation",
    "Credentialed",
    "Declared",
    "Delegation",
    "Document",
    "Domain",
    "Draft",
    "EarlierDraft",
    "Endpoint",
    "Entry",
    "Expectation",
    "FetchedValue",
    "Header",
    "Hole",
    "ImportChoice",
    "ImportedRows",
    "Invitation",
    "Label",
    "Level",
    "Look",
    "McpServer",
    "Member",
    "Memory",
    "MergeBase",
    "Move",
    "Ordered",
    "Presence",
    "Project",
    "Record",
    "Release",
    "RememberedChoice",
    "Revision",
    "Role",
    "Routine",
    "Scenario",
    "ShapeCount",
    "SignInLink",
    "Skill",
    "Slugged",
    "Step",
    "Task",
    "Team",
    "Template",
    "Token",
    "User",
    "Variable",
    "Version",
]
